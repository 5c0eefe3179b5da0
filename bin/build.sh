# shellcheck shell=sh
# Keeps a checkout built, for launch.sh. The release archive leaves this file out.
#
# Each build's jars get a folder under .build that never changes, so neither a later build nor `mvn clean` disturbs a
# running server. The file .build/current names the newest, and is dated when that build began.

builds=$root/.build

# Prints the folder of jars that match the sources.
current_build() {
  if ! is_fresh "$builds/current"; then
    mkdir -p "$builds"
    lock
    is_fresh "$builds/current" || rebuild >&2
  fi
  read -r name <"$builds/current"
  printf '%s\n' "$builds/$name"
}

# Whether the file is there and no source is newer. Folders count too, since deleting a file dates its folder.
is_fresh() {
  [ -f "$1" ] && [ -z "$(find "$root/pom.xml" "$root"/*/pom.xml "$root"/*/src/main -newer "$1")" ]
}

# Held until this subshell ends. The lock is a link to its owner's pid, so one left by a killed build can be broken.
lock() {
  waiting=
  until ln -s $$ "$builds/lock" 2>/dev/null; do
    [ -w "$builds" ] || fail "the build is out of date, and $builds is not writable"
    owner=$(readlink "$builds/lock") || owner=
    if [ -n "$owner" ] && ! kill -0 "$owner" 2>/dev/null && mkdir "$builds/breaking.$owner" 2>/dev/null; then
      [ "$(readlink "$builds/lock")" != "$owner" ] || rm -f "$builds/lock"
      rmdir "$builds/breaking.$owner"
    else
      [ -n "$waiting" ] || echo "Waiting for the build by process $owner..." >&2
      waiting=yes
      sleep 1
    fi
  done
  trap 'rm -f "$builds/lock"' EXIT
  trap 'exit 1' HUP INT TERM
}

rebuild() {
  name=jars.$(date +%s).$$
  echo "$name" >"$builds/next" || fail "cannot write to $builds"
  set -- "$root"/dist/target/loam-*.tar.gz
  if is_fresh "$1"; then
    release=$root/dist/target/release # `mvn package` has done the work.
  else
    command -v mvn >/dev/null || fail "building needs Maven, and mvn is not on the PATH"
    echo "Building Loam..."
    (cd "$root" && mvn -B -q -Dquick -Dlauncher -Dmaven.test.skip -pl dist -am package </dev/null) ||
      fail "the build failed"
    release=$root/dist/target/launcher/release
  fi
  cp -R "$release/loam/lib" "$builds/$name" || fail "cannot write to $builds"
  prune
  mv "$builds/next" "$builds/current" || fail "cannot write to $builds"
}

# Deletes the builds that no process names. The outgoing one stays, since a launcher may be about to use it.
prune() {
  processes=$(ps -A -ww -o args= 2>/dev/null) || return 0
  keep="$processes $name/ $(cat "$builds/current" 2>/dev/null || true)/"
  for folder in "$builds"/jars.*; do
    case $keep in
      *"${folder##*/}/"*) ;;
      *) rm -rf "$folder" ;;
    esac
  done
}
