"""Markdown as Pandoc, Quarto, R Markdown and MyST read it, and the Markdown in notebooks."""
