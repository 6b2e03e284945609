function __assay_offers
    set -l typed (commandline -ct)
    assay complete -- (commandline -opc)[2..] "$typed" 2>/dev/null
end
complete -c assay -n 'test -n "$(__assay_offers)"' -f -a '(__assay_offers)'
