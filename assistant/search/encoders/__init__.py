"""The embedding model and the reranker, run on CTranslate2 without PyTorch."""
