"""The services that may be asked: their hosts, their limits, and how we identify ourselves to each."""

from dataclasses import dataclass

from django.conf import settings

from registry_common.version import VERSION


@dataclass(frozen=True, slots=True)
class Limit:
    at_once: int
    gap: float  # seconds from each reply to the request that takes its place


@dataclass(frozen=True, slots=True)
class Service:
    label: str
    prefix: str  # its path under REGISTRY_SOURCES_URL
    hosts: tuple[str, ...]  # requests go to the first, and redirects may lead to the others
    anonymous: Limit
    identified: Limit | None = None  # with a key or, where it takes no key, a contact address
    key: tuple[str, str, str] | None = None  # the setting, the header, and what precedes the key in it
    timeout: float = 12

    @property
    def identity(self) -> str:
        return str(getattr(settings, self.key[0] if self.key else "CONTACT_EMAIL")).strip()

    @property
    def limit(self) -> Limit:
        usual = self.identified if self.identified and self.identity else self.anonymous
        return Limit(int(self.set_to("at_once", usual.at_once)), self.set_to("gap", usual.gap))

    def set_to(self, name: str, usual: float) -> float:
        """An operator may have paid for more, or find that a service now takes less."""
        return float(settings.SOURCE_LIMITS.get(f"{self.prefix}.{name}", usual))

    @property
    def base(self) -> str:
        return f"{settings.SOURCES_URL}/{self.prefix}" if settings.SOURCES_URL else f"https://{self.hosts[0]}"

    @property
    def headers(self) -> dict[str, str]:
        """Keys and the contact address travel only here, which keeps them out of URLs, logs and cache keys."""
        agent = f"research-registry/{VERSION}"
        if self.identity and self.key:
            return {"User-Agent": agent, self.key[1]: self.key[2] + self.identity}
        return {"User-Agent": f"{agent} (mailto:{self.identity})" if self.identity and self.identified else agent}


AGENCY_HOSTS = (
    "data.crosscite.org",
    "data.datacite.org",
    "data.medra.org",
    "japanlinkcenter.org",
    "data.doi.or.kr",
    "ra.publications.europa.eu",
)
SERVICES = {
    "arxiv": Service("arXiv", "arxiv", ("export.arxiv.org", "arxiv.org"), Limit(1, 3), timeout=20),
    "crossref": Service("Crossref", "crossref", ("api.crossref.org",), Limit(1, 1), Limit(3, 1), timeout=20),
    "openalex": Service(
        "OpenAlex",
        "openalex",
        ("api.openalex.org",),
        Limit(4, 0.5),
        Limit(6, 0.25),
        key=("OPENALEX_API_KEY", "Authorization", "Bearer "),
    ),
    "semanticscholar": Service(
        "Semantic Scholar",
        "s2",
        ("api.semanticscholar.org",),
        Limit(1, 1),
        key=("SEMANTIC_SCHOLAR_API_KEY", "x-api-key", ""),
    ),
    "dblp": Service("dblp", "dblp", ("sparql.dblp.org",), Limit(1, 10), timeout=30),
    "datacite": Service("DataCite", "datacite", ("api.datacite.org",), Limit(2, 1.25), Limit(2, 0.625)),
    "doi.org": Service("doi.org", "doi", ("doi.org", *AGENCY_HOSTS), Limit(1, 1)),
    "europepmc": Service("Europe PMC", "europepmc", ("www.ebi.ac.uk",), Limit(2, 0.5)),
    "pmc": Service("PubMed Central", "pmc", ("pmc-oa-opendata.s3.amazonaws.com",), Limit(1, 0.35)),
    "acl": Service("ACL Anthology", "acl", ("aclanthology.org",), Limit(1, 1)),
    "openlibrary": Service("Open Library", "openlibrary", ("openlibrary.org",), Limit(1, 1), Limit(3, 1)),
    "openreview": Service("OpenReview", "openreview", ("api2.openreview.net",), Limit(5, 15)),
    "exa": Service("Exa", "exa", ("api.exa.ai",), Limit(5, 0.5), key=("EXA_API_KEY", "x-api-key", ""), timeout=30),
}


def label(source: str) -> str:
    return SERVICES[source].label if source in SERVICES else source


def scaled(seconds: float) -> float:
    """A wait that a source asks for, at the speed of the stand-in that plays it."""
    return seconds / float(settings.SOURCES_SPEED)
