"""The open archives: PubMed Central's cloud service and the ACL Anthology. They serve the PDFs that a test gives."""

import hashlib
import re

from .store import Store
from .wire import Reply, Request, Unsupported, as_html, as_json

BUCKET = "pmc-oa-opendata"


def pmc(request: Request, store: Store) -> Reply:
    """PDFs are named by version, as PMC1182327.2. The first version need not exist."""
    if request.path == "/":
        request.allow("list-type", "prefix", "delimiter")
        names = sorted(name for name in store.pdfs if name.startswith(request.params["prefix"]))
        listed = "".join(f"<CommonPrefixes><Prefix>{name}/</Prefix></CommonPrefixes>" for name in names)
        head = f"<Name>{BUCKET}</Name><Prefix>{request.params['prefix']}</Prefix><KeyCount>{len(names)}</KeyCount>"
        return Reply(
            f'<?xml version="1.0"?><ListBucketResult>{head}{listed}</ListBucketResult>', 200, "application/xml"
        )
    found = re.fullmatch(r"/metadata/(PMC[\d.]+)\.json|/(PMC[\d.]+)/\2\.pdf", request.path)
    if not found:
        raise Unsupported("endpoint")
    name = found[1] or found[2]
    if name not in store.pdfs:
        return Reply("<Error><Code>NoSuchKey</Code></Error>", 404, "application/xml")
    if found[2]:
        return Reply(store.pdfs[name], content_type="application/pdf")
    address = f"s3://{BUCKET}/{name}/{name}.pdf?md5={hashlib.md5(store.pdfs[name]).hexdigest()}"
    return as_json({"pmcid": name.partition(".")[0], "license_code": store.licences.get(name), "pdf_url": address})


def acl(request: Request, store: Store) -> Reply:
    if not request.path.endswith(".pdf"):
        raise Unsupported("endpoint")
    pdf = store.pdfs.get(request.path[1:].removesuffix(".pdf"))
    return Reply(pdf, content_type="application/pdf") if pdf else as_html("Not Found", 404)
