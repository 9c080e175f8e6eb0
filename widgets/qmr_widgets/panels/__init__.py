"""One panel a file. Each works alone, and panels that share a Session follow each other."""
