FROM python:3.11-slim
ENV PIP_NO_CACHE_DIR=1 PIP_DISABLE_PIP_VERSION_CHECK=1
WORKDIR /src
COPY requirements.lock .
RUN pip install -r requirements.lock
COPY pyproject.toml README.md LICENSE ./
COPY backend/approxlab backend/approxlab
COPY frontend frontend
RUN pip install --no-deps . && useradd --system --uid 10001 approxlab
USER approxlab
WORKDIR /
EXPOSE 8000
HEALTHCHECK --interval=15s --timeout=3s --start-period=15s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/api/v1/health')"]
ENTRYPOINT ["approxlab", "--host", "0.0.0.0"]
