"""The panels and charts of QMR Lab."""
