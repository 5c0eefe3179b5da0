# From the root of a checkout: docker build -f docker/Dockerfile -t loam .

# Maven on a JDK, and a JRE 25 with glibc and bash.
ARG BUILD_BASE=maven:3.9-eclipse-temurin-25
ARG RUN_BASE=eclipse-temurin:25-jre

FROM ${BUILD_BASE} AS build
WORKDIR /src
COPY . .
RUN --mount=type=cache,target=/root/.m2/repository \
    mvn -B -q -Dquick -Dlauncher -Dmaven.test.skip -pl dist -am package
RUN docker/lay-out.sh dist/target/launcher/release/loam /image

FROM ${RUN_BASE}
COPY --from=build /image/ /
# Open to all, so that a new volume suits any --user. The server keeps its secrets private.
RUN mkdir -m 1777 /data && ln -s /opt/loam/bin/loam /opt/loam/bin/loam-sim /usr/local/bin/
# Here, since the archive of classes fits only the Java that makes it.
RUN /opt/loam/bin/loam-cds

# Publishing a port is what opens it. The plain metrics port stays on the container's loopback, for the health check.
ENV LOAM_NETWORK_BIND=0.0.0.0 \
    LOAM_OPS_BIND=0.0.0.0 \
    LOAM_OPS_METRICS_PORT=7453
# Or glibc keeps eight pools of freed memory for each of the host's cores, whatever the container's limit.
ENV MALLOC_ARENA_MAX=2

USER 10001:10001
# So the default of every command, ./data, is the volume.
WORKDIR /
VOLUME /data
EXPOSE 7450 7451
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["/opt/loam/bin/ready"]
ENTRYPOINT ["loam"]
CMD ["serve"]
