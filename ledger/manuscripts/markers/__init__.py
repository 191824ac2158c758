"""Ties the citations that are typed in running text, such as "[3]" and "(Smith, 2020)", to a list's entries."""
