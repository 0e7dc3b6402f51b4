#!/bin/sh
# Stands in for a program that cannot work in a watched run, so that the script which calls it goes on.
case ${0##*/} in
  sudo | doas)
    while [ "${1#-}" != "$1" ]; do
      case $1 in -u | -g) shift ;; esac
      shift
    done
    exec env "$@"
    ;;
  crontab) [ "$1" = -l ] || [ "$1" = -r ] || cat "$@" > /var/spool/cron/user ;;
esac
