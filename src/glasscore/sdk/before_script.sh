# Bash reads this before each script. Git keeps no empty folder, so a sample's copy may lack the one for its results.
if [[ ${0##*/} == run.sh ]]; then
    (
        cd -- "$(dirname -- "$0")" && [[ -d input && ! -e output ]] && grep -qs 'output/' run.sh &&
            mkdir output && echo "glasscore: made the folder output, which run.sh expects" >&2
    ) || true
fi
