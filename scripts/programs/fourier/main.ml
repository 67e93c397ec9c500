open Complex

let turns = Array.make 2048 one

let () =
  for at = 1 to 2047 do
    turns.(at) <- mul turns.(at - 1) { re = 0.9999988234517019; im = -0.0015339801862847655 }
  done

let rec transform signal stride =
  let half = Array.length signal / 2 in
  if half = 0 then signal
  else
    let part first =
      transform (Array.init half (fun at -> signal.((2 * at) + first))) (2 * stride)
    in
    let evens = part 0 and odds = Array.mapi (fun at z -> mul z turns.(at * stride)) (part 1) in
    Array.append (Array.map2 add evens odds) (Array.map2 sub evens odds)

let () =
  let sum = ref 0. in
  for seed = 1 to int_of_string Sys.argv.(1) do
    let sample at = { re = float ((at + 1) * (at + 1 + seed) mod 101); im = 0. } in
    let spectrum = transform (Array.init 4096 sample) 1 in
    Array.iter (fun z -> sum := !sum +. Stdlib.sqrt (norm2 z)) spectrum
  done;
  Printf.printf "%.0f\n" (floor !sum)
