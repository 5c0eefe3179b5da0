#!/usr/bin/env bash
# lay-out.sh RELEASE ROOT: arranges a release as the image's files, for the processor that this runs on.
#
# Its three native libraries go where Java looks by default, so nothing is unpacked at run time. The jars lose the
# libraries of every platform.
set -euo pipefail
loam=$2/opt/loam
native=$2/usr/java/packages/lib

case $(uname -m) in
  x86_64) rocksdb=linux64 zstd=amd64 netty=x86_64 ;;
  aarch64) rocksdb=linux-aarch64 zstd=aarch64 netty=aarch_64 ;;
  *) echo "Loam's image is for x86_64 and aarch64, not $(uname -m)" >&2 && exit 1 ;;
esac

mkdir -p "$loam" "$native"
cp -R "$1/bin" "$1/lib" "$loam"
cp "$(dirname "$0")/ready" "$loam/bin"

# take JAR PATTERN: moves the library that matches out of the jar, and drops the jar's others.
take() {
  local jar=$loam/lib/$1 unpacked
  unpacked=$(mktemp -d)
  (cd "$unpacked" && jar --extract --file "$jar")
  mv "$unpacked"/$2 "$native"
  find "$unpacked" \( -name '*.so' -o -name '*.dll' -o -name '*.dylib' -o -name '*.jnilib' \) -delete
  rm "$jar"
  jar --create --no-manifest --file "$jar" -C "$unpacked" .
}

take rocksdbjni.jar "librocksdbjni-$rocksdb.so"
take zstd-jni.jar "linux/$zstd/*.so"
take "netty-transport-native-epoll-linux-$netty.jar" "META-INF/native/*.so"
rm "$loam"/lib/netty-transport-native-epoll-linux-*.jar

# Whatever the umask of the checkout was.
chmod -R u=rwX,go=rX "$2"
