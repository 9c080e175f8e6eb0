"""Judge a knowledge base on labelled cases, and improve it."""
