"""What runs inside the sandbox, beside the student's code. It serves one trial after another and judges nothing.

A request is its length in ten digits and then its bytes. A record is a line: the trial's mark and a JSON list.
The Python half is handed to a bare interpreter already compiled, so it may import only itself and what is built in.
"""
