# shellcheck shell=sh
# What the commands in this folder share. They set $bin, the folder of this file.

root=$(dirname -- "$bin")

# The first two let Netty, RocksDB and zstd use native code without a warning. The JVM's own warnings stay out of
# standard output, which scripts read, and it writes no hsperfdata.
COMMON_FLAGS="-Dsun.misc.unsafe.memory.access=allow --enable-native-access=ALL-UNNAMED \
  -Xlog:disable -Xlog:all=warning:stderr -XX:+DisplayVMOutputToStderr -XX:-UsePerfData -XX:+ExitOnOutOfMemoryError"
# The other half of the machine's or container's memory is for Netty, RocksDB and the JVM itself.
# Netty's sampling for leaked buffers takes stack traces; the tests leave it on.
LONG_RUN_FLAGS="-XX:MaxRAMPercentage=50 -Dio.netty.leakDetection.level=disabled"
# With less inlining the compiler is done sooner, and does not build all of Netty's write path into each of its callers.
LONG_RUN_FLAGS="$LONG_RUN_FLAGS -XX:InlineSmallCode=800 -XX:MaxInlineLevel=8 -XX:FreqInlineSize=120"
# Each tick of a crowd touches thousands of connections, which large pages make cheaper.
if grep -qs '\[madvise]' /sys/kernel/mm/transparent_hugepage/enabled; then
  LONG_RUN_FLAGS="$LONG_RUN_FLAGS -XX:+UseTransparentHugePages"
fi
# A short command runs most methods too few times to repay compiling them. Long loops are compiled as soon as ever.
QUICK_START_FLAGS="-XX:TieredStopAtLevel=1 -XX:Tier3InvocationThreshold=1000 -XX:Tier3MinInvocationThreshold=500 \
  -XX:Tier3CompileThreshold=10000"

fail() {
  printf '%s: %s\n' "${0##*/}" "$1" >&2
  exit 1
}

# locate JAR: sets $java, $about (its release file), $lib, and $classes, where loam-cds puts the archive for them.
locate() {
  java=${JAVA_HOME:+$JAVA_HOME/bin/}java
  program=$(command -v "$java") || fail "cannot find $java: install Java 17 or later, or point JAVA_HOME at it"
  if [ -f "$root/pom.xml" ]; then
    . "$bin/build.sh"
    lib=$(current_build)
  else
    lib=$root/lib
  fi
  program=$(readlink -f -- "$program")
  about=${program%/bin/java}/release
  sum=$({ echo "$lib" && cat "$about" 2>/dev/null; } | cksum)
  classes=$lib/$1.${sum%% *}.jsa
}

# launch FLAGS JAR MAIN_CLASS ARGUMENT...
launch() {
  flags=$1
  jar=$2
  shift 2
  locate "$jar"
  # Before Java 22, zlib holds off collections, and an allocation that has twice waited for one fails with memory to spare.
  if grep -Eqs '^JAVA_VERSION="(17|18|19|20|21)[."]' "$about"; then
    flags="$flags -XX:+UnlockDiagnosticVMOptions -XX:GCLockerRetryAllocationCount=1000"
  fi
  # Java checks the archive against itself, the jars and its flags, and quietly does without one that does not fit.
  [ -f "$classes" ] || classes=
  # Flags split at spaces but are not globs. JAVA_OPTS comes last, so it wins. The jar names the rest of its class path.
  set -f
  exec "$java" $COMMON_FLAGS $flags ${classes:+'-Xlog:cds*=off:stderr' "-XX:SharedArchiveFile=$classes"} \
    ${JAVA_OPTS-} -cp "$lib/$jar" "$@"
}
