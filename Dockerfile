# Dataflow's workers for pipelines.passages and pipelines.arguments: see docs/scale.md.
# Both versions must be those of the Python and the Beam that submit the job.
ARG PYTHON=3.11
ARG BEAM=2.79.0
FROM apache/beam_python${PYTHON}_sdk:${BEAM}
ARG BEAM

COPY --from=eclipse-temurin:21-jdk /opt/java/openjdk /opt/java/openjdk
# A worker has a process for each core, so a process takes one.
ENV JAVA_HOME=/opt/java/openjdk OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

# With VERSIONS, a list of name==version, a worker has nothing to download when it starts.
# As in a job's wheel, a build's tag such as +cu128 is left out.
ARG VERSIONS=""
RUN printf '%s\n' $VERSIONS | sed '/^corpusloom==/d; s/+.*//' > /tmp/versions.txt

# The stance model runs on the CPU, and torch's CPU build saves gigabytes.
RUN pip install --no-cache-dir --constraint /tmp/versions.txt --no-deps \
    --index-url https://download.pytorch.org/whl/cpu torch

# Only the libraries count: each job brings its own code, spaCy model and NLTK data.
COPY . /tmp/corpusloom
RUN pip install --no-cache-dir --constraint /tmp/versions.txt \
        "apache-beam==${BEAM}" "/tmp/corpusloom[retrieval,gcp]" \
    && rm -r /tmp/corpusloom

# The stance model is too large to travel with a job. STANCE_MODEL must be the job's --stance_model.
ARG STANCE_MODEL=MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli
ENV CORPUSLOOM_CACHE=/opt/corpusloom
RUN python -m labeling.resources --stance_model "${STANCE_MODEL}"

# The entry point stays Beam's, which installs what the job has staged and starts its workers.
