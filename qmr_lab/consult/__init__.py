"""QMR's textbook, spreadsheet and consultant, on the probabilistic model. One job a file."""
