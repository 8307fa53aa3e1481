# From the root of the checkout, after `mvn package`:
#   docker build -f deploy/Dockerfile -t fathom:0.2.0 .
#
# The base needs Java 17 or later, bash, and glibc with libstdc++ for RocksDB.
ARG BASE=eclipse-temurin:25-jre

FROM $BASE AS unpacked
ARG VERSION=0.2.0
COPY target/fathom-$VERSION.tar.gz /release.tar.gz
RUN mkdir /opt/fathom && tar -xzf /release.tar.gz -C /opt/fathom --strip-components=1 --no-same-owner

FROM $BASE
COPY --from=unpacked /opt/fathom /opt/fathom
ENV PATH=/opt/fathom/bin:$PATH LANG=C.UTF-8 FATHOM_CLASS_CACHE=/opt/fathom/cache
# The first use of a command makes its class archives, which a read-only container could not.
RUN fathom check /opt/fathom/specs/quickstart/Lock.tla \
 && fathom check /opt/fathom/specs/quickstart/Lock.tla --nodes 1 \
 && ls /opt/fathom/cache/alone.* /opt/fathom/cache/cluster.jsa \
 && useradd --uid 10001 --user-group --home-dir /work --create-home fathom

# A container is Fathom's alone. The rest of its limit is for the page cache.
ENV FATHOM_MEMORY_PERCENT=75
USER 10001:10001
WORKDIR /work
ENTRYPOINT ["fathom"]
CMD ["--help"]
