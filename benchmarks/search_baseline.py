"""The usual way to build this search: sentence-transformers on PyTorch, reranking 20 passages.

`search_speed` runs this file with a Python that has those two, and talks to it in lines of JSON.
"""

import json
import sys
import time

from sentence_transformers import CrossEncoder, SentenceTransformer

RERANKED = 20

if __name__ == "__main__":
    embedder, reranker = (
        SentenceTransformer(sys.argv[1], device="cpu"),
        CrossEncoder(sys.argv[2], device="cpu"),
    )
    reranker.predict([("warm", "up")])
    embedder.encode(["warm up"])
    for line in sys.stdin:
        request, order = json.loads(line), []
        started, worked = time.perf_counter(), time.process_time()
        if isinstance(request, list):
            passages, vectors = request, embedder.encode(request, normalize_embeddings=True)
        else:
            nearest = (-(vectors @ embedder.encode(request, normalize_embeddings=True))).argsort()[:RERANKED]
            logits = reranker.predict([(request, passages[place]) for place in nearest])
            order = nearest[(-logits).argsort()].tolist()
        print(json.dumps([time.perf_counter() - started, time.process_time() - worked, order]), flush=True)
