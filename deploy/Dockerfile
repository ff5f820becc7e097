# From the root of the repository: docker build -f deploy/Dockerfile -t deskhand:0.1.0 .
FROM python:3.12-slim AS build
RUN pip install --no-cache-dir uv==0.14.0
ENV UV_PROJECT_ENVIRONMENT=/opt/deskhand UV_COMPILE_BYTECODE=1 UV_NO_CACHE=1 UV_PYTHON_DOWNLOADS=never
WORKDIR /src
COPY pyproject.toml uv.lock ./
RUN uv sync --locked --no-dev --extra teams --no-install-project
COPY . .
RUN uv sync --locked --no-dev --extra teams --no-editable

FROM python:3.12-slim
RUN useradd --uid 10001 --user-group --home-dir /data --shell /usr/sbin/nologin deskhand \
    && install -d -o deskhand -g deskhand -m 0700 /data
COPY --from=build /opt/deskhand /opt/deskhand
ENV PATH=/opt/deskhand/bin:$PATH \
    HOME=/data \
    TIKTOKEN_CACHE_DIR=/data/.cache/tiktoken \
    DESKHAND_DATA_DIR=/data \
    DESKHAND_HOST=0.0.0.0
USER 10001:10001
# deskhand.toml is read from here.
WORKDIR /etc/deskhand
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=15s --timeout=5s --start-period=60s \
    CMD ["python", "-c", "import os, urllib.request as r; r.build_opener(r.ProxyHandler({})).open(f\"http://127.0.0.1:{os.getenv('DESKHAND_PORT') or 3000}/readyz\", timeout=4)"]
ENTRYPOINT ["deskhand"]
CMD ["serve"]
