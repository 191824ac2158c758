- id: research-registry-check
  name: Verify the cited references
  description: Fails on a wrong, missing or retracted reference. Give the manuscript's path in args.
  entry: research-registry check
  args: ["."]
  language: python
  pass_filenames: false
  files: (?i)\.(tex|ltx|latex|rnw|bib|bibtex|bbl|ris|json|ya?ml|md|markdown|qmd|rmd|typ|docx|txt)$
