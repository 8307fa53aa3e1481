openapi: 3.1.0
info:
  title: Fathom
  version: "1"
  description: >
    The API of `fathom coordinator`. Fields may be added to an answer within this version. A
    request with an unknown field is refused, and so is any request with an Origin header. With
    credentials, a client's certificate may call everything but the operations tagged `worker`.
    Only its owner or an administrator may pause, resume, cancel or delete a job.
servers:
  - url: http://127.0.0.1:7400
security:
  - {}
  - certificate: []

paths:
  /v1/jobs:
    post:
      summary: Submit a job. It is on disk before the answer.
      parameters:
        - name: Idempotency-Key
          in: header
          description: The same submission with the same key, by the same user, makes no second job, until the first is deleted.
          schema: {type: string, pattern: "^[!-~]{1,255}$"}
      requestBody:
        required: true
        description: At most 32 MiB.
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Submission"}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        "201": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Failure"}
    get:
      summary: List every job, oldest first.
      responses:
        "200":
          description: The jobs.
          content:
            application/json:
              schema:
                type: object
                required: [jobs]
                properties:
                  jobs: {type: array, items: {$ref: "#/components/schemas/Job"}}
        default: {$ref: "#/components/responses/Failure"}
  /v1/jobs/{id}:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      summary: A job's state and progress.
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Failure"}
    delete:
      summary: Remove a job that is paused or has ended, with its result and its checkpoints.
      responses:
        "204": {description: It is gone.}
        default: {$ref: "#/components/responses/Failure"}
  /v1/jobs/{id}/events:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      summary: Follow a job until it is paused or has ended.
      parameters:
        - name: Last-Event-ID
          in: header
          description: How many printed lines the client has had.
          schema: {type: integer, minimum: 0}
      responses:
        "200":
          description: >
            Server-sent events. The data of a `status` event, which comes twice a second, is a Job.
            That of a `print` event is a line that the spec printed, as a JSON string.
          content:
            text/event-stream: {}
        default: {$ref: "#/components/responses/Failure"}
  /v1/jobs/{id}/pause:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      summary: Stop a job at a checkpoint. It is `pausing` until that is written.
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Failure"}
  /v1/jobs/{id}/resume:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      summary: Queue a job that is paused, or that ended `bounded` or `failed`.
      requestBody:
        description: Without maxDepth, a bounded job goes on to the whole space, and any other keeps its own.
        content:
          application/json:
            schema: {$ref: "#/components/schemas/Bounds"}
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Failure"}
  /v1/jobs/{id}/cancel:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      summary: End a job for good. It is `cancelling` until its workers are free.
      responses:
        "200": {$ref: "#/components/responses/Job"}
        default: {$ref: "#/components/responses/Failure"}
  /v1/jobs/{id}/result:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      summary: The result file. Until the job is paused or has ended, it has the counts so far and no verdict.
      responses:
        "200":
          description: docs/cli.md has the fields, and docs/simulation.md those of a simulation.
          content:
            application/json:
              schema:
                type: object
                required: [format, generated, depth, violations, warnings, recoveries]
                oneOf:
                  - {title: A search, required: [distinct, levels]}
                  - {title: A simulation, required: [behaviours, steps]}
                properties:
                  verdict: {type: string}
                  distinct: {$ref: "#/components/schemas/Count"}
                  generated: {$ref: "#/components/schemas/Count"}
                  depth: {$ref: "#/components/schemas/Count"}
                  levels: {type: array, items: {$ref: "#/components/schemas/Count"}}
                  behaviours: {$ref: "#/components/schemas/Count"}
                  steps: {$ref: "#/components/schemas/Count"}
        default: {$ref: "#/components/responses/Failure"}
  /v1/jobs/{id}/summary:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      summary: The traces and the verdict of a job that is paused or has ended, as `fathom check` prints them.
      responses:
        "200": {$ref: "#/components/responses/Text"}
        default: {$ref: "#/components/responses/Failure"}
  /v1/jobs/{id}/output:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      summary: The first 10,000 lines that the spec of a job that is paused or has ended has printed.
      responses:
        "200": {$ref: "#/components/responses/Text"}
        default: {$ref: "#/components/responses/Failure"}
  /v1/jobs/{id}/account:
    parameters: [{$ref: "#/components/parameters/Id"}]
    get:
      summary: What the result was made from, for Fathom's own commands.
      responses:
        "200":
          description: Its fields are no promise.
          content:
            application/json:
              schema: {type: object}
        default: {$ref: "#/components/responses/Failure"}
  /v1/jobs/{id}/checkpoint:
    parameters:
      - {$ref: "#/components/parameters/Id"}
      - {name: name, in: query, required: true, schema: {type: string}}
    get:
      tags: [worker]
      summary: Read a part of a file in a running job's checkpoint store.
      parameters:
        - {name: offset, in: query, schema: {$ref: "#/components/schemas/Count"}}
        - {name: length, in: query, required: true, schema: {$ref: "#/components/schemas/Count"}}
      responses:
        "200":
          description: The bytes.
          content:
            application/octet-stream: {}
        default: {$ref: "#/components/responses/Failure"}
    put:
      tags: [worker]
      summary: Add a file to a running job's checkpoint store.
      requestBody:
        content:
          application/octet-stream: {}
      responses:
        "204": {description: It is on disk.}
        default: {$ref: "#/components/responses/Failure"}
  /v1/workers:
    get:
      summary: List the workers that have joined, with their jobs and their load.
      responses:
        "200":
          description: The workers.
          content:
            application/json:
              schema:
                type: object
                required: [workers]
                properties:
                  workers: {type: array, items: {$ref: "#/components/schemas/Worker"}}
        default: {$ref: "#/components/responses/Failure"}
    post:
      tags: [worker]
      summary: Join as a worker, for as long as the answer stays open.
      requestBody:
        required: true
        content:
          application/json:
            schema: {$ref: "#/components/schemas/JoinRequest"}
      responses:
        "200":
          description: >-
            A line that says how to reach the control channel, and then empty lines. A line with
            `isOver` says that the check of `fathom batch` has ended, and one with `wantsSide` asks
            for the worker's side process.
          content:
            application/x-ndjson: {}
        default: {$ref: "#/components/responses/Failure"}
  /v1/users:
    get:
      summary: Who the caller is, and who is shut out.
      responses:
        "200": {$ref: "#/components/responses/Users"}
        default: {$ref: "#/components/responses/Failure"}
  /v1/users/{id}/revoke:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      summary: Shut out the user of this name, on open connections too. For administrators.
      responses:
        "200": {$ref: "#/components/responses/Users"}
        default: {$ref: "#/components/responses/Failure"}
  /v1/users/{id}/restore:
    parameters: [{$ref: "#/components/parameters/Id"}]
    post:
      summary: Let in again all credentials of this name. For administrators.
      responses:
        "200": {$ref: "#/components/responses/Users"}
        default: {$ref: "#/components/responses/Failure"}
  /v1/health:
    get:
      summary: Succeeds while the coordinator answers at all.
      responses:
        "200": {$ref: "#/components/responses/Version"}
        default: {$ref: "#/components/responses/Failure"}
  /v1/ready:
    get:
      summary: Succeeds once workers can join and jobs can run, whether or not a worker has joined.
      responses:
        "200": {$ref: "#/components/responses/Version"}
        default: {$ref: "#/components/responses/Failure"}
  /v1/metrics:
    get:
      summary: Metrics, in Prometheus's text format.
      responses:
        "200": {$ref: "#/components/responses/Text"}
        default: {$ref: "#/components/responses/Failure"}
  /v1/openapi.yaml:
    get:
      summary: This file.
      responses:
        "200":
          description: This file.
          content:
            application/yaml: {}
        default: {$ref: "#/components/responses/Failure"}

components:
  securitySchemes:
    certificate: {type: mutualTLS, description: From `fathom credentials`.}
  parameters:
    Id: {name: id, in: path, required: true, schema: {type: string}}
  responses:
    Job:
      description: The job.
      content:
        application/json:
          schema: {$ref: "#/components/schemas/Job"}
    Users:
      description: The caller, and the users who are shut out.
      content:
        application/json:
          schema:
            type: object
            required: [you, isAdministrator, revoked]
            unevaluatedProperties: false
            properties:
              you: {type: string}
              isAdministrator: {type: boolean}
              revoked: {$ref: "#/components/schemas/Texts"}
    Text:
      description: The text.
      content:
        text/plain: {}
    Version:
      description: The coordinator's version.
      content:
        application/json:
          schema:
            type: object
            required: [version]
            properties:
              version: {type: string}
    Failure:
      description: >
        400: the request is malformed. 403: the credentials may not do this or are revoked, or it
        came from a web page. 404: there is no such job or route. 405: the route takes another method. 409:
        the job's state, an earlier use of the key, a full queue or a worker's build forbids it.
        413: it is too large. 415: it is not JSON. 500: the coordinator has a fault, such as a full
        disk. 503: try again later.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: {type: string}
  schemas:
    Count: {type: integer, minimum: 0}
    Texts: {type: array, items: {type: string}}
    Name: {type: string, minLength: 1, maxLength: 255, description: It has no directory in it.}
    Seconds: {type: number, exclusiveMinimum: 0, maximum: 1000000000}
    Range:
      type: object
      required: [low, high]
      unevaluatedProperties: false
      properties:
        low: {$ref: "#/components/schemas/Count"}
        high: {$ref: "#/components/schemas/Count"}
    Bounds:
      type: object
      unevaluatedProperties: false
      properties:
        maxDepth: {type: integer, minimum: 1}
        maxSeconds: {$ref: "#/components/schemas/Seconds", description: "A search pauses after this long, and a simulation ends."}
    Submission:
      type: object
      required: [sources]
      unevaluatedProperties: false
      properties:
        spec: {type: string, description: What the result calls the spec's file.}
        sources:
          type: object
          required: [root, modules, configName, config]
          unevaluatedProperties: false
          properties:
            root: {$ref: "#/components/schemas/Name", description: The module to check.}
            modules:
              type: object
              description: The text of every module that is not built in, by its name.
              maxProperties: 1000
              propertyNames: {$ref: "#/components/schemas/Name"}
              additionalProperties: {type: string}
            configName: {$ref: "#/components/schemas/Name"}
            config: {type: string}
            constants: {$ref: "#/components/schemas/Texts", description: "Each is NAME=EXPR."}
            invariants: {$ref: "#/components/schemas/Texts"}
            javaOverrides:
              $ref: "#/components/schemas/Texts"
              description: Each Module!Operator that TLC would run from the user's Java code.
            inputs:
              type: object
              description: All that the spec can read. A worker's own files and environment are never seen.
              unevaluatedProperties: false
              properties:
                variables: {type: object, description: The fields of IOEnv., additionalProperties: {type: string}}
                files:
                  type: array
                  items:
                    type: object
                    required: [path]
                    unevaluatedProperties: false
                    properties:
                      path: {type: string, description: As the spec names the file.}
                      sha256: {type: string, description: "Of the content, in hexadecimal."}
                      gzip: {type: string, description: "The content, compressed and in Base64. Left out if the file is missing."}
                      refusal: {type: string, description: Why the spec may not read it.}
                depthFirst: {type: boolean, description: Whether the search takes the newest state from its queue.}
            javaCode:
              type: object
              description: That code. Only workers that were started with --allow-java run it.
              unevaluatedProperties: false
              properties:
                overriding: {$ref: "#/components/schemas/Texts", description: "The classes that override, such as org/acme/Sum."}
                classes:
                  type: object
                  description: The file of each class that is needed, in Base64, by its name.
                  additionalProperties: {type: string}
            requests:
              type: object
              unevaluatedProperties: false
              properties:
                goals: {$ref: "#/components/schemas/Texts", description: Some state must satisfy each.}
                projection: {type: string, description: "What to draw: an expression, or empty for whole states."}
                allowsDeadlock: {type: boolean, default: false}
                postconditions: {$ref: "#/components/schemas/Texts", description: Each a Module!Operator.}
                samplesLargeSets: {type: boolean, default: false, description: Simulates as TLC's -generate does.}
                keepGoing:
                  type: object
                  description: Goes on after a broken rule. A simulation does not.
                  unevaluatedProperties: false
                  properties:
                    until: {type: string, description: "The rule that ends the search, or deadlock or assertion."}
                reduces: {type: boolean, default: false}
                profiles: {type: boolean, default: false, description: "As --profile. A simulation has none."}
        seed: {type: integer, default: 0}
        noMemo: {type: boolean, default: false}
        minWorkers: {type: integer, minimum: 1, maximum: 256, default: 1}
        scheduling:
          type: object
          unevaluatedProperties: false
          properties:
            priority: {type: integer, minimum: -1000000, maximum: 1000000, default: 0, description: A higher one goes first.}
            label: {type: string, maxLength: 200}
            maxWorkers: {type: integer, minimum: 1, description: At least minWorkers. By default there is no limit.}
        bounds: {$ref: "#/components/schemas/Bounds"}
        checkpointSeconds: {$ref: "#/components/schemas/Seconds", default: 300}
        simulation:
          type: object
          description: Runs random behaviours of at most bounds.maxDepth states, by default 100.
          unevaluatedProperties: false
          properties:
            first: {type: integer, minimum: 1, default: 1, description: The first one's number.}
            behaviours: {type: integer, minimum: 1, description: How many. By default there is no limit.}
    Job:
      type: object
      required: [id, state, spec, config, constants, owner, priority, submitted, progress]
      unevaluatedProperties: false
      properties:
        id: {type: string}
        state: {enum: [queued, running, pausing, cancelling, paused, ended]}
        spec: {type: string}
        config: {type: string}
        constants: {$ref: "#/components/schemas/Texts", description: "The first 50 NAME=EXPR of the submission, each cut to 200 characters."}
        owner: {type: string, description: "The user who submitted it, or `client`."}
        label: {type: string}
        priority: {type: integer}
        submitted: {type: string, format: date-time}
        place: {type: integer, minimum: 1, description: "Its place in the queue, while it waits for workers."}
        note: {type: string, description: "What it waits for, or why it is held."}
        verdict: {type: string, description: Only if it is paused or has ended.}
        exitCode: {type: integer}
        engine:
          type: object
          description: The build that gave the verdict.
          required: [version, digest]
          properties:
            version: {type: string}
            digest: {type: string, description: Empty for the first release.}
        progress: {$ref: "#/components/schemas/Progress"}
    Progress:
      type: object
      required:
        [depth, distinct, generated, frontier, seconds, generatedPerSecond, chart, chartStride, workers, recoveries]
      unevaluatedProperties: false
      properties:
        depth: {$ref: "#/components/schemas/Count"}
        distinct: {$ref: "#/components/schemas/Count"}
        generated: {$ref: "#/components/schemas/Count"}
        frontier: {$ref: "#/components/schemas/Count"}
        seconds: {type: number}
        generatedPerSecond: {$ref: "#/components/schemas/Count"}
        chart:
          type: array
          description: While it runs, the most new states of each chartStride levels in a row.
          items: {$ref: "#/components/schemas/Count"}
        chartStride: {type: integer, minimum: 1}
        simulation:
          type: object
          description: Only for a simulation, which does not know distinct or frontier, and gives 0.
          required: [behaviours, steps, stepsPerSecond]
          unevaluatedProperties: false
          properties:
            behaviours: {$ref: "#/components/schemas/Count"}
            steps: {$ref: "#/components/schemas/Count"}
            stepsPerSecond: {$ref: "#/components/schemas/Count"}
        estimate:
          type: object
          description: Left out while it is unknown.
          required: [distinct]
          unevaluatedProperties: false
          properties:
            distinct: {$ref: "#/components/schemas/Range"}
            secondsLeft: {$ref: "#/components/schemas/Range"}
        cycles:
          type: object
          description: Only during a look for fair cycles. It takes the cases of all liveness properties in turn.
          required: [stage, states, property, atCase, cases, suspects, steps]
          unevaluatedProperties: false
          properties:
            stage: {enum: [linking, reaching, narrowing, tracing]}
            states: {$ref: "#/components/schemas/Count"}
            property: {type: string}
            atCase: {type: integer, minimum: 1}
            cases: {type: integer, minimum: 1}
            suspects: {$ref: "#/components/schemas/Count"}
            steps: {$ref: "#/components/schemas/Count"}
        workers: {type: array, items: {$ref: "#/components/schemas/Load"}}
        checkpoints:
          type: array
          description: While it runs, the latest that were committed, oldest first.
          items:
            type: object
            required: [depth]
            unevaluatedProperties: false
            properties:
              depth: {$ref: "#/components/schemas/Count"}
              secondsAgo:
                $ref: "#/components/schemas/Count"
                description: Left out if it is from before the job was last started or resumed.
        recoveries:
          type: array
          items:
            type: object
            required: [depth, cause]
            unevaluatedProperties: false
            properties:
              depth: {$ref: "#/components/schemas/Count"}
              cause: {type: string}
              moved:
                description: What the workers read from the store, if some had been in the job before.
                type: object
                required: [states, ofStates, bytes, ofBytes]
                unevaluatedProperties: false
                properties:
                  states: {$ref: "#/components/schemas/Count"}
                  ofStates: {$ref: "#/components/schemas/Count"}
                  bytes: {$ref: "#/components/schemas/Count"}
                  ofBytes: {$ref: "#/components/schemas/Count"}
    Load:
      type: object
      required: [name, distinct, generatedPerSecond, memoryBytes, diskBytes]
      unevaluatedProperties: false
      properties:
        name: {type: string, description: The worker's.}
        distinct: {$ref: "#/components/schemas/Count"}
        generatedPerSecond: {$ref: "#/components/schemas/Count"}
        memoryBytes: {$ref: "#/components/schemas/Count", description: Its peak in this job.}
        diskBytes: {$ref: "#/components/schemas/Count"}
    Member:
      type: object
      required: [name, version, host, threads]
      properties:
        name: {type: string, description: New each time that it joins.}
        version: {type: string}
        engine: {type: string, description: "The digest of its code, which must be the coordinator's."}
        host: {type: string}
        threads: {type: integer}
    JoinRequest:
      $ref: "#/components/schemas/Member"
      unevaluatedProperties: false
      properties:
        sideKey: {type: string, description: The same for a worker and its side process. Left out if it can have none.}
        isSide: {type: boolean, default: false}
    Worker:
      $ref: "#/components/schemas/Member"
      unevaluatedProperties: false
      properties:
        job: {type: string, description: The id of the job that has it. Left out while it is idle.}
        load: {$ref: "#/components/schemas/Load"}
        side: {$ref: "#/components/schemas/Worker", description: The process in which it runs small jobs beside its own.}
