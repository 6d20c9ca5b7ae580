"""The search of 100,000 passages of 384 dimensions, beside release 1's, in processor time.

Release 1's code is taken from this repository's history. It builds the index, which both then use.
"""

import importlib
import io
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
import zlib
from pathlib import Path

import numpy

from nodes_library.helpers.retrieval.folder import Folder
from nodes_library.helpers.retrieval.vector_search import VectorSearch

RELEASE_1, FILES, EACH, QUERIES = "df39226", 100, 1000, 10


class Seeded:
    """Embeddings that take next to no time, so that the search is what is measured."""

    model, embedded = "seeded", 0

    def embed_query(self, text):
        return numpy.random.default_rng(zlib.crc32(text.encode())).normal(size=384).tolist()

    def embed_documents(self, texts):
        self.embedded += len(texts)
        return list(map(self.embed_query, texts))


def released(home):
    command = ["git", "archive", "--format=zip", f"{RELEASE_1}:nodes_library/helpers"]
    archive = subprocess.check_output(command, cwd=Path(__file__).parents[2])
    zipfile.ZipFile(io.BytesIO(archive)).extractall(home / "released")
    sys.path.insert(0, str(home))
    return importlib.import_module("released.vector_search")


def measure(search, documents):
    def timed(query):
        start = time.process_time()
        found = search.search(query, 10)
        return (time.process_time() - start) * 1000, found

    first, _ = timed("first")
    times, found = zip(*(timed(f"query {number}") for number in range(QUERIES)), strict=True)
    (documents / "new.md").write_text("One more passage.")
    changed, _ = timed("changed")
    (documents / "new.md").unlink()
    return (statistics.median(times), changed, first), found


def main(home):
    old, documents = released(home), home / "documents"
    documents.mkdir()
    for file in range(FILES):
        passages = (f"# {file}.{number}\n{'Some words. ' * 20}" for number in range(EACH))
        (documents / f"{file}.md").write_text("\n\n".join(passages))

    def theirs():
        return old.VectorSearch(old.Folder(documents, 800), Seeded(), 0)

    assert theirs().refresh()["passages"] == FILES * EACH
    before, expected = measure(theirs(), documents)
    VectorSearch(Folder(documents, 800), upgrading := Seeded(), 0).refresh()
    after, found = measure(VectorSearch(Folder(documents, 800), Seeded(), 0), documents)
    assert found == expected and not upgrading.embedded
    print("| Processor ms | Now | Release 1 | Ratio |\n|---|---|---|---|")
    names = ("A search", "After one file changed", "After a restart")
    for name, mine, other in zip(names, after, before, strict=True):
        print(f"| {name} | {mine:,.0f} | {other:,.0f} | {other / mine:.1f}x |")
    print("The results are the same, and the older index needed no new embedding.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
