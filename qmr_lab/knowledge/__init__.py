"""The knowledge base as it is edited: tables, mappings, priors and checks."""
