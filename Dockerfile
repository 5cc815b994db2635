FROM python:3.11-slim
COPY . /src
RUN pip install --no-cache-dir /src && useradd --create-home wsdbatch \
    && install -d -o wsdbatch /cache
USER wsdbatch
ENV WSDBATCH_CACHE=/cache
ENTRYPOINT ["wsdbatch"]
CMD ["worker"]
