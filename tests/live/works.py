"""Well-known works as their publishers give them, and runs of identifiers that fill a batch."""

from retrieval.records import Reference

# name | title | authors | year | venue | volume | pages | DOI
ARTICLES = """
deep | Deep learning | Yann LeCun; Yoshua Bengio; Geoffrey Hinton | 2015 | Nature | 521 | 436-444 | 10.1038/nature14539
dna | Molecular Structure of Nucleic Acids: A Structure for Deoxyribose Nucleic Acid | J. D. Watson; F. H. C. Crick
    | 1953 | Nature | 171 | 737-738 | 10.1038/171737a0
forests | Random Forests | Leo Breiman | 2001 | Machine Learning | 45 | 5-32 | 10.1023/a:1010933404324
plots | Matplotlib: A 2D Graphics Environment | John D. Hunter | 2007 | Computing in Science & Engineering | 9 | 90-95
    | 10.1109/mcse.2007.55
prospect | Prospect Theory: An Analysis of Decision under Risk | Daniel Kahneman; Amos Tversky | 1979 | Econometrica
    | 47 | 263-291 | 10.2307/1914185
gradient | Generalized Gradient Approximation Made Simple | John P. Perdew; Kieron Burke; Matthias Ernzerhof | 1996
    | Physical Review Letters | 77 | 3865-3868 | 10.1103/physrevlett.77.3865
haloes | A Universal Density Profile from Hierarchical Clustering | Julio F. Navarro; Carlos S. Frenk; Simon D. M. White
    | 1997 | The Astrophysical Journal | 490 | 493-508 | 10.1086/304888
filter | A New Approach to Linear Filtering and Prediction Problems | R. E. Kalman | 1960 | Journal of Basic Engineering
    | 82 | 35-45 | 10.1115/1.3662552
false | Why Most Published Research Findings Are False | John P. A. Ioannidis | 2005 | PLoS Medicine | 2 | e124
    | 10.1371/journal.pmed.0020124
retracted | Ileal-lymphoid-nodular hyperplasia, non-specific colitis, and pervasive developmental disorder in children
    | A. J. Wakefield; S. H. Murch | 1998 | The Lancet | 351 | 637-641 | 10.1016/s0140-6736(97)11096-0
resnet | Deep Residual Learning for Image Recognition | Kaiming He; Xiangyu Zhang; Shaoqing Ren; Jian Sun | 2016 | CVPR
    | | | 10.1109/cvpr.2016.90
bert | BERT: Pre-training of Deep Bidirectional Transformers for Language Understanding
    | Jacob Devlin; Ming-Wei Chang; Kenton Lee; Kristina Toutanova | 2019 | NAACL-HLT | | | 10.18653/v1/n19-1423
attention | Attention Is All You Need | Ashish Vaswani; Noam Shazeer | 2017 | NeurIPS | | |
adam | Adam: A Method for Stochastic Optimization | Diederik P. Kingma; Jimmy Ba | 2015 | ICLR | | |
registers | Vision Transformers Need Registers | Timothée Darcet; Maxime Oquab; Julien Mairal; Piotr Bojanowski | 2024
    | ICLR | | |
gelu | Gaussian Error Linear Units (GELUs) | Dan Hendrycks; Kevin Gimpel | 2016 | | | |
strings | The Large N Limit of Superconformal Field Theories and Supergravity | Juan M. Maldacena | 1997 | | | |
qwen | Qwen2.5 Technical Report | Qwen | 2024 | | | |
iris | Iris | R. A. Fisher | 1936 | | | | 10.24432/c56c76
spam | Spambase | Mark Hopkins; Erik Reeber | 1999 | | | | 10.24432/c53g6x
book | Structure and Interpretation of Computer Programs | Harold Abelson; Gerald Jay Sussman | 1996 | | | |
"""
GELU_AT_FIRST = "Bridging Nonlinearities and Stochastic Regularizers with Gaussian Error Linear Units"
MORE = {
    "deep": {"pmid": "26017442", "issn": "0028-0836"},
    "false": {"pmid": "16060722", "pmcid": "PMC1182327"},
    "attention": {"arxiv": "1706.03762"},
    "adam": {"arxiv": "1412.6980"},
    "gelu": {"arxiv": "1606.08415", "earlier_titles": [GELU_AT_FIRST]},
    "strings": {"arxiv": "hep-th/9711200"},
    "qwen": {"arxiv": "2412.15115"},
    "iris": {"agency": "DataCite", "type": "dataset"},
    "spam": {"agency": "DataCite", "type": "dataset"},
    "book": {"isbn": "9780262510875"},
}
# Nearly all of these exist, so a reply that is cut at a default page size shows.
DOIS = [f"10.1371/journal.pone.{number:07}" for number in range(1001, 1101)]
ARXIV_IDS = [f"1706.{number:05}" for number in range(3001, 3101)]
PMIDS = [str(number) for number in range(26017001, 26017101)]
PMCIDS = [f"PMC{number}" for number in range(4400001, 4400101)]
PDF = b"%PDF-1.4\n%%EOF\n"


def _work(row):
    name, title, authors, year, venue, volume, pages, doi = (cell.strip() for cell in row.split("|"))
    fields = {"title": title, "authors": tuple(authors.split("; ")), "year": int(year), "venue": venue, "doi": doi}
    fields |= {"volume": volume, "pages": pages}
    return name, {field: value for field, value in fields.items() if value} | MORE.get(name, {})


WORKS = dict(map(_work, ARTICLES.strip().replace("\n ", " ").splitlines()))


def cited(name, **changes):
    """The right entry for a work, with its DOI and no other identifier."""
    stated = ("title", "authors", "year", "venue", "volume", "pages", "doi")
    fields = {field: value for field, value in WORKS[name].items() if field in stated}
    return Reference(**{"kind": "article"} | fields | changes)


def publish(sources):
    """Gives the stand-in what the real services hold."""
    for work in WORKS.values():
        sources.add(**work)
    sources.retract(WORKS["retracted"]["doi"])
    for n, (doi, arxiv, pmid, pmcid) in enumerate(zip(DOIS, ARXIV_IDS, PMIDS, PMCIDS, strict=True)):
        sources.add(title=f"Filler {n}", venue="PLoS ONE", doi=doi, arxiv=arxiv, pmid=pmid, pmcid=pmcid)
    for name in ("1706.03762", "PMC1182327.1", "N19-1423"):
        sources.pdf(name, PDF)
