package search

// verbs are the actions that APIs have in common. Each line has words that tools use for one,
// and after the colon further ways to ask for it. There are no nouns: those are the app's.
const verbs = `
create add insert new: make, register, open, start, write, save, record, log, book, raise, file, set up, enter, place
get read fetch retrieve show view: look up, see, display, check, find, inspect, pull up, tell
list search find query: show, browse, all, every, look for, enumerate, see
update edit modify change set patch: rename, correct, fix, alter, amend, adjust, revise
delete remove destroy erase purge: drop, wipe, discard, trash, clear, get rid, throw away, take off
cancel stop end terminate abort: call off, halt, kill, quit, discontinue
start begin launch run: kick off, trigger, execute
complete finish close resolve: done, wrap up, solve
pause suspend hold: freeze, snooze
resume reopen reactivate: continue, unpause
enable activate: turn on, switch on
disable deactivate: turn off, switch off, shut down
restart reboot: cycle
approve accept confirm: sign off, okay, allow, agree
reject deny decline: refuse, turn down
send email notify: mail, deliver, forward
assign transfer reassign: hand over, give, delegate, allocate
grant: give, allow, permit
revoke: withdraw, take away, invalidate
copy clone duplicate: replicate
merge: combine, join, consolidate
move reschedule postpone: shift, push, delay
restore revert rollback undo: roll back, go back, recover, bring back
refund reimburse: repay, pay back, give back
export download: dump, extract
import upload: load
validate verify check test: confirm
publish: release, go live, put up
unpublish hide: take down, take off
silence mute: snooze, quiet
subscribe: opt in, sign up, follow
unsubscribe: opt out, unfollow
track locate: where, trace
calculate estimate: compute, work out
`

// asking are the words that open a request to be told something.
const asking = "what which who whose when where why how is are was were did does do has have show list find get see view look check tell"

// preambles say nothing of what is wanted.
const preambles = "please, can you, could you, can i, how do i, how can i, how to, i want to, i need to, i would like to, we need to, help me, tool to, tool for"
