"""Reference lists that are running text: pasted, typed in a manuscript, or printed in a PDF."""
