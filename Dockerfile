FROM python:3.11-slim
COPY . /src
# With the neural extra, so that its workers take every method. EXTRAS= makes a far smaller image.
ARG EXTRAS=[neural]
RUN pip install --no-cache-dir "/src${EXTRAS}" && useradd --create-home wsdbatch \
    && install -d -o wsdbatch /cache
USER wsdbatch
ENV WSDBATCH_CACHE=/cache
ENTRYPOINT ["wsdbatch"]
CMD ["worker"]
