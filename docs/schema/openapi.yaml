openapi: 3.1.0
info:
  title: Gavel
  version: "1"
  description: The routes of `gavel serve --api`. docs/api.md explains them.
servers:
  - url: http://127.0.0.1:7421
paths:
  /health:
    get:
      operationId: health
      summary: Says that the server is up. It needs no token.
      responses:
        "200":
          description: The server is up.
          content: {application/json: {schema: {$ref: "#/components/schemas/Health"}}}
  /v1/judge:
    post:
      operationId: judge
      summary: Judges a source on a problem.
      security: [{token: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/JudgeRequest"}}}
      responses:
        "200":
          description: One result, as in the JSON report, whatever its verdict.
          content: {application/json: {schema: {$ref: "report.schema.json#/definitions/result"}}}
        "400": &mistake
          description: The request has a mistake.
          content: &error {application/json: {schema: {$ref: "#/components/schemas/Error"}}}
        "401": &token
          description: The token is missing or wrong.
          content: *error
        "413": &large
          description: The body is over 16 MB, or 64 MB for /v1/score.
          content: *error
        "429": &busy
          description: 512 requests, or 2 GB of bodies, are under way.
          headers:
            Retry-After: {description: Seconds to wait., schema: {type: integer}}
          content: *error
        "500":
          description: The server cannot read the named problem's cases.
          content: *error
  /v1/score:
    post:
      operationId: score
      summary: Scores a batch of samples, as `gavel score` does.
      security: [{token: []}]
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/ScoreRequest"}}}
      responses:
        "200":
          description: A result for each sample, in order, even for a bad one.
          content: {application/json: {schema: {$ref: "#/components/schemas/ScoreAnswer"}}}
        "400": *mistake
        "401": *token
        "413": *large
        "429": *busy
  /{token}/run_code:
    post:
      operationId: runCode
      summary: Runs a program once, as SandboxFusion does.
      parameters:
        - {name: token, in: path, required: true, schema: {type: string}}
      requestBody:
        required: true
        content: {application/json: {schema: {$ref: "#/components/schemas/RunRequest"}}}
      responses:
        "200":
          description: What the program did, whether or not it succeeded.
          content: {application/json: {schema: {$ref: "#/components/schemas/RunAnswer"}}}
        "400": *mistake
        "401": *token
        "413": *large
        "429": *busy
components:
  securitySchemes:
    token: {type: http, scheme: bearer}
  schemas:
    Health:
      type: object
      additionalProperties: false
      required: [status, requests]
      properties:
        status: {const: ok}
        requests: {type: integer, description: How many wait or are being judged.}
    Error:
      type: object
      additionalProperties: false
      required: [error]
      properties:
        error: {type: string, description: The cause and the cure.}
        field: {type: string, description: "The field at fault, such as problem.limits.time."}
    JudgeRequest:
      type: object
      additionalProperties: false
      required: [language, source, problem]
      properties:
        language: {type: string}
        source: {type: string}
        problem:
          oneOf:
            - {type: string, description: "A problem of the project, or else a built-in one."}
            - $ref: "#/components/schemas/Problem"
        fail_fast: {type: boolean, default: false, description: Stop at the first failure.}
        all: {type: boolean, default: false, description: "Run every case, even after three time-outs."}
    ScoreRequest:
      type: object
      additionalProperties: false
      required: [samples]
      properties:
        samples: {type: array, description: Each is a sample of docs/score.md.}
        fenced: {type: boolean, default: false, description: The samples are chat replies.}
        all: {type: boolean, default: false, description: "Run every case, and give partial rewards."}
        shared_process: {type: boolean, default: false, description: Needs a server with --shared-process.}
    ScoreAnswer:
      type: object
      additionalProperties: false
      required: [results]
      properties:
        results:
          type: array
          items:
            type: object
            description: A line of results of docs/score.md, without the sample's problem.
            required: [reward, passed, verdict, message, cases_passed, cases_total, cpu_ms, memory_kib, isolated]
            properties:
              reward: {type: [number, "null"], minimum: 0, maximum: 1}
              passed: {type: [boolean, "null"]}
    Problem:
      type: object
      description: The keys are those of docs/manifest.md. A program is given as its text.
      additionalProperties: false
      properties:
        cases:
          oneOf:
            - $ref: "#/components/schemas/Case"
            - {type: array, items: {$ref: "#/components/schemas/Case"}}
        limits: {$ref: "manifest.schema.json#/definitions/limits"}
        signature: {type: string}
        class: {type: string}
        prelude: {enum: [leetcode]}
        tests: {type: string}
        prefix: {type: string}
        shared_process: {type: boolean, description: Refused unless the server has --shared-process.}
        checker:
          anyOf:
            - type: string
            - $ref: "manifest.schema.json#/definitions/comparison"
            - $ref: "#/components/schemas/Jury"
        interactor: {$ref: "#/components/schemas/Jury"}
        passes: {type: integer}
        groups: {type: object, additionalProperties: {$ref: "manifest.schema.json#/definitions/group"}}
        objective: {enum: [max, min]}
    Case:
      type: object
      additionalProperties: false
      properties:
        name: {type: [string, number]}
        input: {type: [string, number, array]}
        output: {type: [string, number, boolean, array]}
        args: {type: array}
        expected: {description: What the method returns.}
        origin: {type: string}
        checker_args: {type: [string, array]}
    Jury:
      type: object
      additionalProperties: false
      properties:
        testlib: {type: string}
        icpc: {type: string}
        cms: {type: string}
        language: {type: string, description: The default is the solution's.}
        args: {type: [string, array]}
        full_score: {type: number}
        accepts_empty: {type: boolean}
    RunRequest:
      type: object
      required: [code, language]
      properties:
        code: {type: string}
        language: {type: string}
        stdin: {type: [string, "null"]}
        compile_timeout: {type: number, minimum: 0.001, default: 10}
        run_timeout: {type: number, minimum: 0.001, default: 10}
        memory_limit_MB: {type: number, default: -1, description: -1 is the server's limit.}
        files: {type: object, description: From paths to base64., additionalProperties: {type: [string, "null"]}}
        fetch_files: {type: array, items: {type: string}}
    RunAnswer:
      type: object
      additionalProperties: false
      required: [status, message, compile_result, run_result, files]
      properties:
        status: {enum: [Success, Failed, SandboxError]}
        message: {type: string}
        compile_result: {$ref: "#/components/schemas/CommandResult"}
        run_result: {$ref: "#/components/schemas/CommandResult"}
        files: {type: object, description: From paths to base64., additionalProperties: {type: string}}
    CommandResult:
      type: [object, "null"]
      additionalProperties: false
      required: [status, execution_time, return_code, stdout, stderr]
      properties:
        status: {enum: [Finished, TimeLimitExceeded]}
        execution_time: {type: [number, "null"], description: "Seconds, or null for a compiler."}
        return_code: {type: [integer, "null"], description: "Minus a signal's number, or null after a time-out."}
        stdout: {type: string}
        stderr: {type: string}
