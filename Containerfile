FROM docker.io/library/debian:12-slim AS build
COPY . /src/assay
WORKDIR /src/assay
RUN apt-get update -qq && scripts/install-packages package && dpkg-buildpackage -b --no-sign

FROM docker.io/library/debian:12-slim
COPY --from=build /src/assay_*.deb /tmp/
RUN apt-get update -qq \
    && apt-get install -y -qq --no-install-recommends systemd-standalone-sysusers /tmp/assay_*.deb \
    && rm -rf /tmp/assay_*.deb /var/lib/apt/lists \
    && install -d -m 700 -o assay -g assay /var/lib/assay
USER assay
ENV ASSAY_DATA=/var/lib/assay
VOLUME /var/lib/assay
EXPOSE 8080
ENTRYPOINT ["assay"]
CMD ["serve", "--listen", "0.0.0.0:8080"]
