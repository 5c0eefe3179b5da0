#!/usr/bin/env bash
# Makes the images loam-build-base and loam-run-base, which stand in for the Dockerfile's bases in the tests, so that
# those pull nothing. They are a minimal Debian with this machine's JDK 25 and Maven, or with a JRE cut from that JDK.
# It needs root. An image that this version of the script made is kept.
set -euo pipefail

version=$(sha256sum <"$0" | cut -c1-12)
if buildah inspect --type image "loam-run-base:$version" >/dev/null 2>&1; then
  exit
fi

jdks=(/usr/lib/jvm/*-25-*)
jdk=${JDK_25:-${jdks[0]}}
[ -x "$jdk/bin/jlink" ] || { echo "There is no JDK 25 at $jdk: point JDK_25 at one" >&2 && exit 1; }
maven=$(dirname "$(dirname "$(readlink -f "$(command -v mvn)")")")

work=$(mktemp -d)
trap 'rm -rf --one-file-system "$work"' EXIT

# In a mount namespace of its own, so that a failure leaves nothing mounted.
unshare --mount debootstrap --variant=minbase bookworm "$work/debian" >/dev/null
rm -rf "$work"/debian/var/{cache/apt,lib/apt/lists}/* "$work"/debian/usr/share/{doc,info,locale,man}

cp -RL "$jdk" "$work/jdk"
cp -RL "$maven" "$work/maven"
"$jdk/bin/jlink" --output "$work/jre" --generate-cds-archive \
  --add-modules java.se,jdk.charsets,jdk.jfr,jdk.management,jdk.naming.dns,jdk.net,jdk.unsupported,jdk.zipfs

# The tests mount the machine's Maven repository here.
echo '<settings><localRepository>/repository</localRepository></settings>' >"$work/settings.xml"

cat >"$work/Dockerfile" <<'END'
FROM scratch AS debian
COPY debian /
ENV JAVA_HOME=/opt/java PATH=/opt/java/bin:/opt/maven/bin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin

FROM debian AS build
COPY jdk /opt/java
COPY maven /opt/maven
COPY settings.xml /root/.m2/

FROM debian AS run
COPY jre /opt/java
END
for stage in build run; do
  buildah bud --quiet --layers --isolation chroot --pull-never --format docker --target $stage \
    --tag "loam-$stage-base" --tag "loam-$stage-base:$version" "$work"
done
