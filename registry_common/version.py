VERSION = "0.1.0"
RELEASE = f"research-registry@{VERSION}"  # as receipts and exports name it
