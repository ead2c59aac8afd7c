# The watch: code looks at each tool call of a turn, and the advisor is called only on a signal.

brief: >-
  The worker is in the middle of a turn, and code has noticed one of the things below. Decide whether
  the worker needs to hear from you now. It goes on while you think, so be quick. Say nothing when
  the task calls for what it did, or when it is plainly half way through a move or a rewrite.
  Otherwise write one short note that says what is wrong and what to do instead. Never approve a
  step that needs the user. Reply with one JSON object and nothing else: {"note": "..."}, or
  {"note": null} to say nothing.

signals:
  loop: The worker has made this call several times with the same result, and changed no file meanwhile.
  tests: The worker's change makes tests ask for less than they did.

# A loop is this many equal calls with equal results among the last `steps`.
loop: { repeats: 3, steps: 20 }
# What differs between two runs of the same thing: times, durations and process ids.
noise: >-
  \d[\d.,]* ?(?:[mµn]?s|secs?|seconds?)\b|\d\d:\d\d:\d\d[.\d]*|(?:duration\w{0,12}|pid|chunk id|wall.time\w{0,12})\W{1,4}[\w.]+|\(node:\d+\)
# Calls that wait for something else. They are no loop, and nor is what is repeated around a pause.
polling:
  tools: "output$|^monitor$|^process$|wait|poll|sleep|stdin|^task(get|list)$|status$"
  pauses: '(^|[\s;&|(])(sleep|wait|wait-on|wait-for\S*|start-sleep|watch)(\s|$)'
  commands: >-
    \b(gh (run|pr) (view|list|checks|watch|status)|(kubectl|docker|docker compose|podman|systemctl) (get|ps|logs|status|rollout|inspect|is-active)|pg_isready|pgrep|nc -z|curl .*(health|ready|status|ping))|^\s*(tail|ps|jobs|lsof)\b

# The tests are compared after an edit of such a file, after a command that names one and may write,
# and after every `sweep` calls for what a script did unseen.
tests:
  named: 'test|spec|\.(rs|sh|snap|toml|ini|cfg|gradle)\b|package\.json|makefile|pom\.xml|workflows|[-.]ci\b|circleci'
  writes: '(?<![\d=-])>(?!&)|\b(sed|perl) .*-\w*i|\b(rm|mv|cp|tee|patch|apply_patch|truncate|git (rm|mv|apply|checkout|restore)|npm pkg)\b|\b(python3?|node) (-[ce] |- |<<)| (-u|--update\S*)\b'
  sweep: 25

# The most advisor calls in one turn. The setting watch.maxCalls can only lower it.
maxCalls: 3

say:
  dialog: Answer it in the worker's window. The lead goes on when that call has ended.
  # To a led worker, in place of its question dialog.
  askInReply: >-
    The user has left a lead in charge, so nobody would answer this dialog. Write the question and
    its options in your reply, and end your turn. The answer comes as the next message.
  asked: "The worker's question, from its question tool:"
