VERSION = "0.2.0"
RELEASE = f"research-registry@{VERSION}"  # as receipts and exports name it
