<?php

declare(strict_types=1);

namespace Mochi\Runtime;

/** Each union is an interface that extends this one. */
interface Variant extends Record
{
    public const string UNION = '';

    /** @var list<class-string<self>> */
    public const array VARIANTS = [];
}
