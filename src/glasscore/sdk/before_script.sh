# Bash reads this before each script, since BASH_ENV names it.
if [[ ${0##*/} == run.sh ]]; then
    # Git keeps no empty folder, so a sample's copy may lack the one for its results.
    (
        cd -- "$(dirname -- "$0")" && [[ -d input && ! -e output ]] && grep -qs 'output/' run.sh &&
            mkdir output && echo "glasscore: made the folder output, which run.sh expects" >&2
    ) || true

    # Many scripts go on after a failure and exit with 0. A compiler or a program that finds an error leaves its
    # exit status in this file.
    glasscore_end_script() {
        local own=$? found
        found=$(cat -- "$GLASSCORE_STATUS_FILE")
        rm -f -- "$GLASSCORE_STATUS_FILE"
        [[ $own != 0 || -z $found ]] || exit "$found"
    }
    if [[ -z ${GLASSCORE_STATUS_FILE-}${GLASSCORE_RECORD-} ]] && GLASSCORE_STATUS_FILE=$(mktemp); then
        export GLASSCORE_STATUS_FILE
        trap glasscore_end_script EXIT
    fi
fi
