# Assay finds each answer by its label, so change the descriptions freely but keep the labels.
name: Listing request
description: Ask for an agent or an MCP server to be listed in the registry
title: "Listing request: "
labels: [listing]
body:
  - type: markdown
    attributes:
      value: >
        Your request becomes a candidate, which an operator reviews before anything is public.
        Give a repository, a homepage or both.
  - type: input
    id: name
    attributes:
      label: Name
    validations:
      required: true
  - type: dropdown
    id: kind
    attributes:
      label: Kind
      options: [Agent, MCP server]
    validations:
      required: true
  - type: input
    id: repo
    attributes:
      label: Repository
      description: It must be public and have an open-source licence.
      placeholder: https://github.com/owner/name
  - type: input
    id: homepage
    attributes:
      label: Homepage
  - type: textarea
    id: description
    attributes:
      label: Description
      description: What it does, in a sentence or two.
    validations:
      required: true
  - type: input
    id: category
    attributes:
      label: Category
  - type: input
    id: npm_package
    attributes:
      label: npm package
  - type: input
    id: pypi_package
    attributes:
      label: PyPI package
