#!/bin/sh
# An operator package that glasscore built. It runs on glasscore's model, not on a chip. A gzipped tar follows this script.
set -eu
vendor=@VENDOR@
format=@FORMAT@
checksum=@CHECKSUM@

fail() { echo "[ERROR] $*" >&2; exit 1; }
payload() { tail -n +@PAYLOAD_LINE@ "$0"; }
quoted() { printf "'%s'" "$(printf '%s' "$1" | sed "s/'/'\\\\''/g")"; }

action=install prefix=
for word; do
    case $word in
    --install-path=/*) prefix=${word#*=} ;;
    --install-path*) fail "--install-path takes an absolute path, as in --install-path=/opt/operators" ;;
    --extract=?*) action=extract prefix=${word#*=} ;;
    --list | --check | --info) action=${word#--} ;;
    --quiet | --force | --noexec | --install | --upgrade | --install-for-all) ;;
    --help | -h) echo "usage: $0 [--install-path=DIR | --extract=DIR | --list | --check | --info]"; exit ;;
    *) fail "there is no option $word" ;;
    esac
done

[ "$(payload | sha256sum)" = "$checksum  -" ] || fail "$0 is damaged or cut short"
case $action in
check) echo "$0 is intact"; exit ;;
info) echo "glasscore operator package, format $format, vendor $vendor"; exit ;;
list) payload | tar -tzf -; exit ;;
extract) mkdir -p "$prefix/packages/vendors/$vendor" && payload | tar -xzof - -C "$prefix/packages/vendors/$vendor"; exit ;;
esac

root=${prefix:-${ASCEND_OPP_PATH-}}
[ -n "$root" ] || fail "run \`source <(glasscore env)\` first, or give --install-path=DIR"
folder=$root/vendors/$vendor
if [ -e "$folder" ] && [ ! -e "$folder/@MANIFEST@" ] && [ -n "$(ls -A "$folder")" ]; then
    fail "$folder holds a package that glasscore did not build: remove it, or give --install-path=DIR"
fi
mkdir -p "$root/vendors"
draft=$(mktemp -d "$root/vendors/.$vendor.XXXXXX")
trap 'rm -rf "$draft"' EXIT
mkdir "$draft/new" "$draft/new/bin"
payload | tar -xzof - -C "$draft/new"
{
    echo "export ASCEND_CUSTOM_OPP_PATH=$(quoted "$folder")\"\${ASCEND_CUSTOM_OPP_PATH:+:\$ASCEND_CUSTOM_OPP_PATH}\""
    echo "export LD_LIBRARY_PATH=$(quoted "$folder/op_api/lib")\"\${LD_LIBRARY_PATH:+:\$LD_LIBRARY_PATH}\""
} >"$draft/new/bin/set_env.bash"
[ ! -e "$folder" ] || mv "$folder" "$draft/old"
mv "$draft/new" "$folder"

if [ -n "$prefix" ]; then
    echo "Before using the operators, run: source $(quoted "$folder/bin/set_env.bash")"
else
    others=$(sed -n 's/^load_priority=//p' "$root/vendors/config.ini" 2>/dev/null | tr -s ',\r' '\n\n' | grep -vxF -e "$vendor" -e '' || true)
    printf '%s\n' "$vendor" $others | paste -sd, - | sed 's/^/load_priority=/' >"$root/vendors/config.ini"
fi
echo "Installed $folder"
echo SUCCESS
exit 0
