import os

os.environ["RULESITE_FETCH_PICTURES"] = "off"  # Real card lists hold real addresses.
