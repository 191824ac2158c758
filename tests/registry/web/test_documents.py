import hashlib
from urllib.parse import urlsplit

from registry.accounts.users import token_create
from tests.fixtures.ledger import WORK, Api
from tests.fixtures.pdfs import make_pdf

PDF = make_pdf(WORK["title"], "Waves halve the training time.")


def put(api, paper_id, data):
    return api.request("PUT", f"papers/{paper_id}/document", data, "application/pdf", Prefer="wait=60")


def test_an_uploaded_pdf_is_usable_at_once_and_only_members_can_download_it(api, worker, paper_id, client, outsider):
    pinned = put(api, paper_id, PDF).json()
    assert api.tool("paper_passages", {"paper_id": paper_id, "statement": "time"}).json()["passages"][0]["page"] == 2
    source, manifest = (urlsplit(pinned[name]).path for name in ("source", "manifest_path"))
    assert api.get(source).content == PDF
    assert api.get(manifest).json()["sha256"] == hashlib.sha256(PDF).hexdigest()

    stranger = Api(client, token_create(outsider))
    for address in (source, manifest):
        assert client.get(address).status_code == 401
        assert stranger.get(address).status_code == stranger.get(address.replace("/lab/", "/other/")).status_code == 404
    assert put(stranger, paper_id, PDF).status_code == 404


def test_a_bad_upload_is_refused_by_name(api, worker, paper_id):
    replies = [put(api, paper_id, data) for data in (b"<html>", make_pdf("x", password=True), PDF + bytes(50_000_000))]
    refusals = [(reply.status_code, reply.json()["error"]["code"]) for reply in replies]
    assert refusals == [(400, "not_a_pdf"), (400, "pdf_encrypted"), (413, "pdf_too_large")]


def test_the_command_uploads_a_file(embedded, sources):
    sources.add(**WORK)
    paper_id = embedded.call("paper_ingest", identifier=WORK["doi"])["paper_id"]
    (embedded.folder / "tidal.pdf").write_bytes(PDF)
    done, absent = embedded.run("upload", paper_id, "tidal.pdf"), embedded.run("upload", paper_id, "absent.pdf")
    assert done.returncode == 0 and "2 pages" in done.stdout and "until a member confirms it" in done.stdout
    assert absent.returncode == 2 and "Cannot read absent.pdf" in absent.stderr
