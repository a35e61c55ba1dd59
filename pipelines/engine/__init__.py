"""What every pipeline runs on. Each module imports only from those below it:

command                        flags, checks, and the steps from settings to a corpus
runners/, reuse                starting a job anywhere; whether an existing corpus will do
script                         a function of a user's own file, on its way to the workers
filed_job                      `job` for large rows, which wait in files and are not shuffled
job, parcels                   the transforms that a pipeline is written in; what `filed_job` runs
execution, publishing, wiring  what workers run, the last step, and the Beam beneath `job`
graph_types, shard_writing     the types of a graph's edges; staging rows as shards
cache, counts, inputs, process_state, progress, versions
"""
