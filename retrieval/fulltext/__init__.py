"""The texts of works: abstracts from the sources that hold them, and the PDFs that are open to programs."""
