<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** A record or a variant. Its properties are its fields, in their order. */
interface Record
{
    /** Empty for an anonymous record. */
    public const string NAME = '';

    /** @var array<string, string> from each field's name in Mochi to its type */
    public const array FIELDS = [];

    /** Whether it, or anything inside it, can be assigned to. */
    public const bool CHANGES = false;
}
