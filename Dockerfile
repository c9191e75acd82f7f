FROM python:3.11-slim-bookworm

RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr tesseract-ocr-eng \
    && rm -rf /var/lib/apt/lists/*

COPY requirements/main.lock /tmp/main.lock
RUN pip install --no-cache-dir --require-hashes -r /tmp/main.lock
COPY . /tmp/source
RUN pip install --no-cache-dir --no-deps /tmp/source && rm -rf /tmp/source

RUN useradd --create-home rulesite && install -d -o rulesite -m 700 /data /home/rulesite/.cache
USER rulesite
ENV RULESITE_DATA_DIR=/data PYTHONUNBUFFERED=1
VOLUME ["/data", "/home/rulesite/.cache"]
EXPOSE 8000

HEALTHCHECK --start-period=5m CMD ["python", "-c", "import urllib.request as web; web.urlopen('http://127.0.0.1:8000/healthz')"]
ENTRYPOINT ["rulesite"]
CMD ["start", "--host", "0.0.0.0"]
