"""Reading each citation against the work that it cites. A rule may verify, and a model may only raise a doubt."""
