FROM python:3.11-slim

COPY requirements.txt /source/
RUN pip install --no-cache-dir --requirement /source/requirements.txt
COPY . /source
RUN pip install --no-cache-dir --no-deps /source \
    && rm -r /source \
    && useradd --create-home --uid 1000 daxlab \
    && install --directory --owner daxlab --mode 700 /data

USER daxlab
WORKDIR /home/daxlab
# There is no VOLUME line, because it makes a volume without a name that is easily lost.
# daxlab refuses to start until /data is a lasting volume or DATABASE_URL is set.
ENV DAXLAB_HOME=/data DAXLAB_REQUIRE_VOLUME=1 PORT=8000
EXPOSE 8000
HEALTHCHECK CMD python -c "from urllib.request import urlopen; urlopen('http://127.0.0.1:$PORT/healthz')"
CMD ["sh", "-c", "exec daxlab serve --host 0.0.0.0 --port $PORT --no-test-links $STUDIES"]
