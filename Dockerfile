FROM python:3.11-slim AS build
COPY . /source
RUN python -m venv /opt/registry \
    && /opt/registry/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim
COPY --from=build /opt/registry /opt/registry
# A new volume at /models takes this folder's owner.
RUN useradd --create-home --uid 10001 registry && install --directory --owner registry /models
USER registry
WORKDIR /home/registry
ENV PATH=/opt/registry/bin:$PATH PYTHONUNBUFFERED=1 REGISTRY_MODELS=/models
EXPOSE 8000
CMD ["research-registry", "--help"]
