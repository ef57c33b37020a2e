"""What runs inside the sandbox, beside the student's code. It serves one trial after another and judges nothing.

A message is its length in ten digits and then its bytes. A record is a line: the trial's mark and a JSON list.
Escola sends a list of requests. The harness answers each with records that close with `end`, whose `next` says what
it can do now: `batch` (go on with the list), `request` (drop the rest, since the folder may have changed) or `nothing`.

The Python half is handed to a bare interpreter already compiled, so it should import only itself and what is built in.
"""
