# Starts a command under a Landlock rule that lets it reach only the named Unix sockets that it makes itself.
# Node cannot make these system calls, and Perl is part of every Debian and Ubuntu.
my ($create, $add, $restrict) = (444, 445, 446);
my ($refer, $resolve_unix) = (1 << 13, 1 << 16);
my $handled = pack 'Q', $refer | $resolve_unix;
my $rules = syscall $create, $handled, length $handled, 0;
$rules >= 0 or die "Landlock cannot restrict Unix sockets: $!\n";
# Under any such rule, a file cannot move between folders unless that is allowed.
open my $root, '<', '/' or die "/: $!\n";
my $anywhere = pack 'Ql', $refer, fileno $root;
syscall($add, $rules, 1, $anywhere, 0) == 0 && syscall($restrict, $rules, 0) == 0 or die "Landlock: $!\n";
delete $ENV{PERL_BADLANG};
exec { $ARGV[0] } @ARGV or die "$ARGV[0]: $!\n";
