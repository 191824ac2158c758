"""The sources' own dumps, loaded here so that a work found in one needs no request.

`dblp`, `arxiv` and `retractions` read a file into records, `loading` replaces a dump whole or not at all, and `table`
stores and finds the records.
"""
